// The input is LLVM IR, which is embedded in a MIR file whose function refers to it.
#include "test/fuzz/fuzz.h"

static const char function[] = "...\n---\nname: f\nbody: |\n  bb.0:\n"
                               "    %0:_(p1) = G_GLOBAL_VALUE @g\n"
                               "    %1:_(s32) = G_LOAD %0 :: (load (s32) from %ir.p, !range !0)\n"
                               "    S_ENDPGM 0, implicit %1, debug-location !1\n";

void fuzz(Trial *trial)
{
    Buffer file = {0};
    put_string(&file, "--- |\n");
    for (Text rest = trial->source.text; rest.size > 0;) {
        put_string(&file, "  ");
        put_text(&file, text_split(&rest, '\n'));
        put_char(&file, '\n');
    }
    trial_reprint(trial, &(Source){"alone", buffer_text(&file)});
    put_string(&file, function);
    trial_reprint(trial, &(Source){"used", buffer_text(&file)});
    buffer_release(&file);
}
