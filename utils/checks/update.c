// For each function in turn: does every run, and writes its checks under a prefix on which all runs
// with that prefix agree.
#include "utils/checks/update.h"

#include "targets/amdgpu/subtarget/amdgpu.h"
#include "utils/checks/editor.h"
#include "utils/checks/migrate.h"
#include "utils/checks/outputs.h"

typedef struct {
    const char *name;
    RunSet runs;
    size_t written_for; // the number, from 1, of the last function with checks under it
} Prefix;

typedef struct {
    Update *update;
    Arena *arena;
    Worker *worker;
    const Source *source;
    Diagnostics *diagnostics;
    bool prints_fixed_stack;
    Filters filters;
    Producer *producers;
    Map prefixes;
    size_t function_count; // so far
    Editor editor;
    Buffer printed;
    Buffer patterns;
} Updater;

// What the runs gave for one function.
typedef struct {
    const Document *document;
    CheckSite site;
    Text patterns[MAX_RUNS];
    RunSet agreeing[MAX_RUNS]; // with each run, itself included
    RunSet written;            // the runs whose patterns were written
} Results;

static bool note_run(const Updater *updater, uint32_t index, const char *message)
{
    diagnose_at(updater->diagnostics, SEVERITY_NOTE, updater->source,
                updater->update->runs.items[index].offset, "%s", message);
    return false;
}

static Prefix *prefix_named(Updater *updater, const char *name)
{
    Prefix *prefix = map_get(&updater->prefixes, text_of(name));
    if (!prefix) {
        prefix = arena_copy(updater->arena, &(Prefix){name}, sizeof(Prefix));
        map_put(updater->arena, &updater->prefixes, text_of(name), prefix);
    }
    return prefix;
}

static bool start_runs(Updater *updater, const MirFile *file, UpdateOptions options)
{
    const RunLines *runs = &updater->update->runs;
    updater->producers = ARENA_ARRAY(updater->arena, Producer, runs->count);
    for (uint32_t i = 0; i < runs->count; i++) {
        const RunLine *run = &runs->items[i];
        for (uint32_t k = 0; k < run->prefixes.count; k++)
            prefix_named(updater, run->prefixes.items[k])->runs |= run_bit(i);
        updater->producers[i].verification = options.verification;
        updater->producers[i].release = options.release;
        updater->producers[i].has_no_file = options.migrates;
        updater->producers[i].seconds = options.program_seconds;
        if (!producer_start(&updater->producers[i], updater->arena, file, run, options.program,
                            updater->diagnostics))
            return note_run(updater, i, "in this RUN line");
    }
    return true;
}

// Most runs print what the one before did, and then share its patterns.
static bool do_runs(Updater *updater, Results *results, Arena *arena)
{
    Text previous = {0};
    PatternOptions options = {results->site.is_inside_block, updater->prints_fixed_stack,
                              &updater->filters};
    for (uint32_t i = 0; i < updater->update->runs.count; i++) {
        Printed printed;
        if (!producer_print(&updater->producers[i], updater->worker, results->document,
                            &updater->printed, &printed, updater->diagnostics))
            return note_run(updater, i, "in this RUN line");
        if (i > 0 && !options.with_fixed_stack && text_equal(printed.body, previous)) {
            results->patterns[i] = results->patterns[i - 1];
        } else {
            updater->patterns.size = 0;
            put_patterns(&updater->patterns, &updater->worker->arena, printed, options);
            results->patterns[i] = text_copy(arena, buffer_text(&updater->patterns));
            previous = text_copy(arena, printed.body);
        }
        arena_reset(&updater->worker->arena);
    }
    return true;
}

static uint32_t first_run(RunSet runs)
{
    return (uint32_t)__builtin_ctzll(runs);
}

static void group_runs(Results *results, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (results->agreeing[i])
            continue;
        RunSet group = run_bit(i);
        for (uint32_t k = i + 1; k < count; k++)
            if (!results->agreeing[k] && text_equal(results->patterns[i], results->patterns[k]))
                group |= run_bit(k);
        for (RunSet rest = group; rest; rest &= rest - 1)
            results->agreeing[first_run(rest)] = group;
    }
}

static void put_differing_line(const Updater *updater, uint32_t run, Text line)
{
    text_split(&line, ' ');
    line = line.size > 0 ? text_trim(line) : TEXT("(the function ends)");
    put_format(&updater->diagnostics->text, "  line %u: %.*s\n",
               source_position(updater->source, updater->update->runs.items[run].offset).line,
               TEXT_ARG(line));
}

static bool report_conflict(const Updater *updater, const Results *results, uint32_t run,
                            const Prefix *prefix)
{
    uint32_t other = first_run(prefix->runs & ~results->agreeing[run]);
    Buffer numbers = {0};
    put_run_numbers(&numbers, updater->source, &updater->update->runs,
                    run_bit(run) | run_bit(other));
    diagnose_at(updater->diagnostics, SEVERITY_ERROR, updater->source,
                updater->update->runs.items[run].offset,
                "the RUN lines at lines %.*s share the prefix %s, but disagree on function '%.*s'",
                TEXT_ARG(buffer_text(&numbers)), prefix->name, TEXT_ARG(results->document->name));
    buffer_release(&numbers);

    Text ours = results->patterns[run];
    Text theirs = results->patterns[other];
    Text lines[2];
    do {
        lines[0] = text_split(&ours, '\n');
        lines[1] = text_split(&theirs, '\n');
    } while (text_equal(lines[0], lines[1]));
    diagnose(updater->diagnostics, SEVERITY_NOTE,
             "give each a prefix of its own; they first differ here:");
    put_differing_line(updater, run, lines[0]);
    put_differing_line(updater, other, lines[1]);
    return false;
}

// Of the run's prefixes on which all runs agree, the first that most runs share.
static bool write_checks(Updater *updater, Results *results, uint32_t run)
{
    const Strings *names = &updater->update->runs.items[run].prefixes;
    Prefix *best = NULL;
    for (uint32_t i = 0; i < names->count; i++) {
        Prefix *prefix = prefix_named(updater, names->items[i]);
        if (!(prefix->runs & ~results->agreeing[run]) &&
            (!best || __builtin_popcountll(prefix->runs) > __builtin_popcountll(best->runs)))
            best = prefix;
    }
    if (!best)
        return report_conflict(updater, results, run, prefix_named(updater, VEC_LAST(names)));
    if (best->written_for != updater->function_count) {
        editor_put_checks(&updater->editor, &results->site, best->name, results->document->name,
                          results->patterns[run], results->written == 0);
        results->written |= run_bit(run);
        best->written_for = updater->function_count;
    }
    return true;
}

static size_t count_lines(Text text)
{
    size_t count = 0;
    for (; text.size > 0; count++)
        text_split(&text, '\n');
    return count;
}

static void record_agreement(Updater *updater, const Results *results, RunSet group)
{
    Update *update = updater->update;
    uint32_t index = 0;
    while (index < update->agreements.count && update->agreements.items[index].runs != group)
        index++;
    if (index == update->agreements.count)
        VEC_PUSH(updater->arena, &update->agreements, (Agreement){group});
    update->agreements.items[index].function_count++;
    size_t repeats = (size_t)__builtin_popcountll(results->written & group) - 1;
    if (repeats > 0) // each has its label too
        update->agreements.items[index].repeated_lines +=
            repeats * (count_lines(results->patterns[first_run(group)]) + 1);
}

static bool update_function(Updater *updater, const Document *document, Arena *arena)
{
    if (document->lines.count == 0)
        return true;
    if (document->body.size == 0) {
        diagnose_at(updater->diagnostics, SEVERITY_ERROR, updater->source, document->body_offset,
                    "checks can only go into a body that is written as 'body: |'");
        return false;
    }
    Results results = {document, check_site(document)};
    if (!do_runs(updater, &results, arena))
        return false;
    uint32_t count = updater->update->runs.count;
    group_runs(&results, count);
    updater->function_count++;
    editor_move_to(&updater->editor, &results.site);
    for (uint32_t i = 0; i < count; i++)
        if (!write_checks(updater, &results, i))
            return false;
    for (uint32_t i = 0; i < count; i++)
        if (first_run(results.agreeing[i]) == i)
            record_agreement(updater, &results, results.agreeing[i]);
    return true;
}

static bool update_functions(Updater *updater, MirFile file, const char *only)
{
    Arena arena = {0};
    bool is_updated = true;
    for (uint32_t i = 0; is_updated && i < file.functions.count; i++) {
        const FunctionEntry *entry = &file.functions.items[i];
        if (only && !text_is(entry->name, only)) {
            if (entry->text.size > 0)
                editor_keep(&updater->editor, entry->text);
            continue;
        }
        const Document *document = document_read(&arena, &file, i, updater->diagnostics);
        is_updated = document && update_function(updater, document, &arena);
        arena_reset(&arena);
    }
    arena_release(&arena);
    buffer_release(&updater->printed);
    buffer_release(&updater->patterns);
    return is_updated;
}

static void warn_of_unused_prefixes(Updater *updater)
{
    const RunLines *runs = &updater->update->runs;
    for (uint32_t i = 0; i < runs->count; i++) {
        for (uint32_t k = 0;
             !runs->items[i].allows_unused_prefixes && k < runs->items[i].prefixes.count; k++) {
            Prefix *prefix = prefix_named(updater, runs->items[i].prefixes.items[k]);
            if (!prefix->written_for && first_run(prefix->runs) == i)
                diagnose_at(
                    updater->diagnostics, SEVERITY_WARNING, updater->source, runs->items[i].offset,
                    "no check has the prefix %s, so FileCheck will refuse it", prefix->name);
        }
    }
}

static bool has_checks(const Source *source, const RunLines *runs)
{
    Buffer copy = {0};
    Editor editor = editor_start(&copy, source, runs, &(Note){0});
    editor_finish(&editor);
    buffer_release(&copy);
    return editor.dropped_count > 0;
}

static bool skip(Update *update, const char *why)
{
    update->why_skipped = why;
    return true;
}

static bool update_file(Updater *updater, const Note *note, UpdateOptions options)
{
    Update *update = updater->update;
    updater->editor = editor_start(&update->text, updater->source, &update->runs, note);
    const MirFile *file =
        mir_file_read(updater->arena, updater->source, &amdgpu_target, updater->diagnostics);
    if (!file || !start_runs(updater, file, options) ||
        !update_functions(updater, file_in_written_order(updater->arena, file), options.function))
        return false;
    editor_finish(&updater->editor);
    if (!options.function)
        warn_of_unused_prefixes(updater);
    else if (updater->function_count == 0)
        return skip(update, "it has no function of that name");
    return true;
}

static bool update_test(Update *update, Arena *arena, Worker *worker, const Source *source,
                        UpdateOptions options, Diagnostics *diagnostics)
{
    unsigned error_count = diagnostics->error_count;
    Note note = note_read(arena, source, diagnostics);
    if (note.is_foreign)
        return skip(update, "its first line says that these checks are not ours to write");
    if (diagnostics->error_count > error_count || !check_encoding(source, diagnostics))
        return false;
    Diagnostics faults = {0};
    run_lines_read(arena, source, &update->runs, &faults);
    bool is_spared = options.spares_handwritten && note.line.size == 0 &&
                     (faults.error_count > 0 || has_checks(source, &update->runs));
    if (!is_spared)
        diagnostics_append(diagnostics, &faults);
    buffer_release(&faults.text);
    if (is_spared)
        return skip(update, "its checks are written by hand; name the file itself to replace them");
    if (faults.error_count > 0)
        return false;
    if (update->runs.count == 0)
        return skip(update, "no RUN line feeds llc's output to FileCheck");

    note_add_options(arena, &note, options.noted);
    Updater updater = {update, arena, worker, source, diagnostics, note.options.prints_fixed_stack};
    bool is_updated = filters_compile(arena, note.options.filters, &updater.filters, diagnostics) &&
                      update_file(&updater, &note, options);
    filters_release(&updater.filters);
    return is_updated;
}

// The first RUN line's GPU serves to read the functions.
static bool migrate_test(Arena *arena, Source *source, const RunLines *runs,
                         Diagnostics *diagnostics)
{
    const MirFile *file = mir_file_read(arena, source, &amdgpu_target, diagnostics);
    Producer first = {0};
    if (!file || !producer_start(&first, arena, file, runs->items, NULL, diagnostics))
        return false;
    Buffer typed = {0};
    Buffer respelt = {0};
    bool is_done = migrate_functions(arena, first.job, &typed, diagnostics);
    migrate_run_lines(buffer_text(&typed), &respelt);
    buffer_release(&typed);
    source->text = buffer_keep(arena, &respelt);
    return is_done;
}

bool update_checks(Update *update, Arena *arena, Worker *worker, const Source *source,
                   UpdateOptions options, Diagnostics *diagnostics)
{
    RunLines runs = {0};
    Diagnostics repeated = {0};
    if (options.migrates && !note_read(arena, source, &repeated).is_foreign)
        run_lines_read(arena, source, &runs, &repeated);
    buffer_release(&repeated.text);
    if (runs.count == 0)
        return update_test(update, arena, worker, source, options, diagnostics);
    Source *migrated = arena_copy(arena, source, sizeof *source);
    return migrate_test(arena, migrated, &runs, diagnostics) &&
           update_test(update, arena, worker, migrated, options, diagnostics);
}
