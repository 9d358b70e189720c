// The input is a lit test, whose RUN lines are followed and whose checks are written again.
#include "test/fuzz/fuzz.h"
#include "utils/checks/update.h"

void fuzz(Trial *trial)
{
    Update update = {0};
    if (update_checks(&update, &trial->arena, &trial->worker, &trial->source, (UpdateOptions){0},
                      &trial->diagnostics) &&
        !update.why_skipped)
        put_diff(&trial->out, &trial->source, buffer_text(&update.text));
    buffer_release(&update.text);
}
