// Each edit is tried on all its sites at once, then on halves, and so on down to single sites.
// Threads examine a batch of candidates, of which the first that succeeds counts.
#include "utils/workbench/reduce/reducer.h"

#include "mir/support/bits.h"
#include "mir/support/tasks.h"
#include "utils/workbench/reduce/edits.h"

typedef struct {
    void (*of_function)(Function *function, Sites *sites);
    void (*of_text)(Buffer *out, Text mir, Sites *sites);
    bool takes_one_site;
} Edit;

// Those that take away most come first.
static const Edit edits[] = {
    {drop_annotations},
    {.of_text = drop_ir},
    {cut_instrs},
    {fold_branches},
    {merge_blocks},
    {drop_instrs},
    {bypass_instrs},
    {shrink_types, .takes_one_site = true},
    {merge_operands},
    {drop_flags},
    {.of_text = drop_header_fields},
};

// Each part counts only where those before it are equal.
typedef struct {
    size_t operations;
    size_t instrs_and_blocks;
    size_t bits;
    size_t bytes;
} Size;

static bool is_smaller(Size a, Size b)
{
    const size_t parts[][2] = {{a.operations, b.operations},
                               {a.instrs_and_blocks, b.instrs_and_blocks},
                               {a.bits, b.bits},
                               {a.bytes, b.bytes}};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i][0] != parts[i][1])
            return parts[i][0] < parts[i][1];
    return false;
}

static bool ends_function(const Instr *instr)
{
    return !instr->next && instr->block->successors.count == 0 &&
           instr_is(instr, OPCODE_TERMINATOR);
}

static Size size_of(const Function *function, Text mir)
{
    Size size = {.bytes = mir.size};
    FOR_EACH_BLOCK(block, function) {
        size.instrs_and_blocks++;
        FOR_EACH_INSTR(instr, block) {
            size.operations += !is_boundary_instr(instr) && !ends_function(instr);
            size.instrs_and_blocks++;
            if (instr_result_count(instr) > 0 && type_is_valid(instr_type(instr, 0)))
                size.bits += type_bits(instr_type(instr, 0));
        }
    }
    return size;
}

static void put_file(Buffer *out, Arena *arena, const Job *job, const Function *function)
{
    put_ir_document(out, arena, job->file, job->subtarget.triple, (PrintOptions){.brief = true});
    put_function(out, function, (PrintOptions){.brief = true});
}

Text function_alone(Arena *arena, Worker *worker, const Job *job, size_t index,
                    Diagnostics *diagnostics)
{
    const Function *function = worker_read_at(worker, job, index, diagnostics);
    Buffer whole = {0};
    Buffer alone = {0};
    if (function) {
        put_file(&whole, &worker->arena, job, function);
        put_with_one_definition(&alone, buffer_text(&whole));
    }
    buffer_release(&whole);
    return buffer_keep(arena, &alone);
}

typedef struct {
    Reducer *reducer;
    Size size;
    const Edit *edit;
    unsigned chunk;
    unsigned end; // the batch's candidates take the chunks before this site, last first
    Symptom *symptoms;
    Size *sizes;
    bool has_shrunk;
    unsigned winner;
} Search;

// Reading it again numbers the registers from 0.
static void put_edited(Buffer *out, const Search *search, Worker *worker, Sites *sites)
{
    const Reducer *reducer = search->reducer;
    if (search->edit->of_text) {
        search->edit->of_text(out, reducer->mir, sites);
        return;
    }
    Specimen specimen = specimen_read(worker, reducer->examiner, reducer->mir);
    search->edit->of_function(specimen.function, sites);
    remove_dead_code(specimen.function);
    put_file(out, &worker->arena, specimen.job, specimen.function);
}

static unsigned count_sites(const Search *search)
{
    Worker *worker = &search->reducer->workers[0];
    Buffer unwanted = {0};
    Sites sites = {0};
    put_edited(&unwanted, search, worker, &sites);
    buffer_release(&unwanted);
    arena_reset(&worker->arena);
    return sites.seen;
}

static unsigned first_site(const Search *search, size_t task)
{
    return search->end - MIN(search->end, (unsigned)(task + 1) * search->chunk);
}

// The output is the candidate, if it succeeds. Its symptom lasts until the worker's next task.
static void try_candidate(void *context, unsigned thread, size_t task, TaskOutput *output)
{
    Search *search = context;
    const Reducer *reducer = search->reducer;
    Worker *worker = &reducer->workers[thread];
    arena_reset(&worker->arena);
    unsigned first = first_site(search, task);
    Sites sites = {first, MIN(search->chunk, search->end - (unsigned)task * search->chunk - first)};
    put_edited(&output->text, search, worker, &sites);

    Specimen specimen = specimen_read(worker, reducer->examiner, buffer_text(&output->text));
    Symptom symptom = {0};
    if (specimen.function && specimen.function->first_block &&
        is_smaller(search->sizes[task] = size_of(specimen.function, specimen.mir), search->size))
        symptom = examine(&specimen, reducer->symptom.kind, &output->diagnostics);
    if (!symptoms_agree(&symptom, &reducer->symptom))
        output->text.size = 0;
    else
        search->symptoms[task] = symptom_copy(&worker->lasting, symptom);
}

static void keep_best(Reducer *reducer, Text mir, Symptom symptom)
{
    Arena arena = {0};
    reducer->mir = text_copy(&arena, mir);
    reducer->symptom = symptom_copy(&arena, symptom);
    arena_release(&reducer->arena);
    reducer->arena = arena;
}

typedef struct {
    Search search;
    Buffer best;
} Batch;

static void take_first_success(void *context, size_t task, TaskOutput *output)
{
    Batch *batch = context;
    Search *search = &batch->search;
    search->reducer->tried++;
    diagnostics_append(search->reducer->diagnostics, &output->diagnostics);
    output->is_last = output->text.size > 0 || output->diagnostics.error_count > 0;
    if (output->text.size == 0)
        return;
    search->has_shrunk = true;
    search->winner = (unsigned)task;
    put_text(&batch->best, buffer_text(&output->text));
}

// Goes through one batch, and moves `end` past what it has tried. False where the work must stop.
static bool run_batch(Batch *batch)
{
    Search *search = &batch->search;
    Reducer *reducer = search->reducer;
    Symptom symptoms[MAX_THREADS * 4];
    Size sizes[MAX_THREADS * 4];
    size_t count = MIN((search->end + search->chunk - 1) / search->chunk, reducer->threads * 4);
    search->symptoms = symptoms;
    search->sizes = sizes;
    search->has_shrunk = false;
    batch->best.size = 0;
    tasks_run(&(Tasks){count, reducer->threads, batch, try_candidate, take_first_success});

    search->end = first_site(search, search->has_shrunk ? search->winner : count - 1);
    if (search->has_shrunk) {
        keep_best(reducer, buffer_text(&batch->best), symptoms[search->winner]);
        search->size = sizes[search->winner];
        reducer->instr_count = (unsigned)search->size.operations;
        unsigned left = count_sites(search);
        search->end = MIN(search->end, left);
    }
    search->symptoms = NULL;
    search->sizes = NULL;
    return reducer->diagnostics->error_count == 0 &&
           (!reducer->goes_on || reducer->goes_on(reducer, search->has_shrunk));
}

static bool run_edit(Batch *batch)
{
    Search *search = &batch->search;
    search->end = count_sites(search);
    search->chunk = search->edit->takes_one_site ? 1 : search->end;
    while (search->end > 0) {
        while (search->end > 0)
            if (!run_batch(batch))
                return false;
        if (search->chunk > 1)
            search->end = count_sites(search);
        search->chunk = (MIN(search->chunk, search->end) + 1) / 2;
    }
    return true;
}

void reduce(Reducer *reducer, Text mir, Symptom symptom)
{
    keep_best(reducer, mir, symptom);
    Specimen specimen = specimen_read(&reducer->workers[0], reducer->examiner, reducer->mir);
    if (!specimen.function)
        return;
    Batch batch = {{reducer, size_of(specimen.function, reducer->mir)}};
    reducer->instr_count = (unsigned)batch.search.size.operations;
    // It ends when a whole turn of the edits has changed nothing.
    for (size_t i = 0, idle = 0; idle < COUNT_OF(edits); i = (i + 1) % COUNT_OF(edits)) {
        Size before = batch.search.size;
        batch.search.edit = &edits[i];
        if (!run_edit(&batch))
            break;
        idle = is_smaller(batch.search.size, before) ? 0 : idle + 1;
    }
    buffer_release(&batch.best);
}

void put_reduced_test(Buffer *out, Reducer *reducer)
{
    Worker *worker = &reducer->workers[0];
    arena_reset(&worker->arena);
    Specimen specimen = specimen_read(worker, reducer->examiner, reducer->mir);
    if (!specimen.function)
        return;
    put_symptom(out, &specimen, &reducer->symptom);
    put_file(out, &worker->arena, specimen.job, specimen.function);
}
