#include "utils/workbench/hunt/supply.h"

#include "utils/checks/migrate.h"

// llc-23 selects little on a plain `s32`, so values get their kinds where those can be inferred.
static Text with_kinds(const Specimen *plain)
{
    Arena *arena = &plain->worker->arena;
    Diagnostics unwanted = {0};
    Buffer out = {0};
    bool is_typed = migrate_functions(arena, plain->job, &out, &unwanted);
    Text typed = buffer_keep(arena, &out);
    buffer_release(&unwanted.text);
    return is_typed && specimen_read(plain->worker, plain->examiner, typed).function ? typed
                                                                                     : plain->mir;
}

Text supply_function(Worker *worker, const Examiner *examiner, unsigned number,
                     const Recipe *recipe)
{
    Buffer out = {0};
    put_random_function(&out, text_format(&worker->arena, "f%u", number), recipe);
    Specimen specimen = specimen_read(worker, examiner, buffer_text(&out));
    buffer_release(&out);
    if (!specimen.function)
        return (Text){0};
    return is_since_23(specimen.function) ? with_kinds(&specimen) : specimen.mir;
}
