// Asks what a GPU does with G_FMUL on <2 x s16>, and legalizes a function that has one.
#include <mirlab.h>
#include <stdio.h>
#include <string.h>

static const char mir[] = "name: square\n"
                          "body: |\n"
                          "  bb.0:\n"
                          "    %0:_(<2 x s16>) = COPY $vgpr0\n"
                          "    %1:_(<2 x s16>) = G_FMUL %0, %0\n"
                          "    $vgpr0 = COPY %1\n";

static bool show(mirlab_context *context, const char *processor)
{
    mirlab_query query = {.opcode = "G_FMUL", .types = "v2s16"};
    mirlab_decision decision;
    if (!mirlab_set_gpu(context, processor, NULL, NULL) ||
        !mirlab_decide(context, &query, &decision))
        return false;
    printf("%s: %s %s (%s)\n", processor, decision.action, decision.type, decision.rule);

    return mirlab_parse(context, "square.mir", mir, strlen(mir)) &&
           mirlab_run_passes(context, "legalizer") &&
           fputs(mirlab_print(context, MIRLAB_PRINT_BRIEF), stdout) >= 0;
}

int main(int argc, char **argv)
{
    mirlab_context *context = mirlab_create();
    bool is_shown = show(context, argc > 1 ? argv[1] : "fiji");
    if (!is_shown)
        (void)fputs(mirlab_messages(context), stderr);
    mirlab_destroy(context);
    return is_shown ? 0 : 1;
}
