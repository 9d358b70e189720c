// The C interface: what each call gives, and that a context stays usable after each refusal.
#include "test/unit/unit.h"
#include "utils/api/mirlab.h"

#include <locale.h>

static const char square[] = "name: square\nbody: |\n  bb.0:\n"
                             "    %0:_(<2 x s16>) = COPY $vgpr0\n"
                             "    %1:_(<2 x s16>) = G_FMUL %0, %0\n"
                             "    $vgpr0 = COPY %1\n";

static bool parse(mirlab_context *context, const char *text)
{
    return mirlab_parse(context, "t.mir", text, strlen(text));
}

static bool says(const mirlab_context *context, const char *part)
{
    return strstr(mirlab_messages(context), part) != NULL;
}

static void check_passes(mirlab_context *context)
{
    CHECK(!mirlab_print(context, MIRLAB_PRINT_BRIEF) && says(context, "no file"));
    CHECK(!mirlab_set_gpu(context, "fijj", NULL, NULL) && says(context, "'fiji'"));
    CHECK(mirlab_set_gpu(context, "gfx900", NULL, NULL) && !*mirlab_messages(context));
    CHECK(!parse(context, "name: f\nbody: |\n  bb.0:\n    G_FMULL\n") &&
          says(context, "t.mir:4:5"));
    CHECK(!mirlab_run_passes(context, "legalizer") && says(context, "no file"));
    CHECK(parse(context, square));
    CHECK(!mirlab_run_passes(context, "legaliser") && says(context, "'legalizer'"));
    CHECK(mirlab_run_passes(context, "legalizer,regbankselect"));
    CHECK(parse(context, mirlab_print(context, MIRLAB_PRINT_AS_LLC)));
    CHECK(mirlab_run_passes(context, "instruction-select"));
    CHECK(strstr(mirlab_print(context, MIRLAB_PRINT_BRIEF), "V_PK_MUL_F16"));

    CHECK(parse(context, square) && mirlab_set_gpu(context, "tahiti", NULL, NULL));
    CHECK(mirlab_run_passes(context, "legalizer"));
    CHECK(!strstr(mirlab_print(context, MIRLAB_PRINT_BRIEF), "G_FPEXT"));
    CHECK(parse(context, square) && !mirlab_run_passes(context, "instruction-select"));
    CHECK(says(context, "cannot select"));
    CHECK(strstr(mirlab_print(context, MIRLAB_PRINT_BRIEF), "failedISel"));
}

static void check_decisions(mirlab_context *context)
{
    mirlab_decision decision = {"", 0, "", ""};
    CHECK(mirlab_set_gpu(context, "tahiti", NULL, NULL));
    CHECK(mirlab_decide(context, &(mirlab_query){"G_FMUL", "f16"}, &decision));
    CHECK(strcmp(decision.action, "widen") == 0 && strcmp(decision.type, "s32") == 0);
    CHECK(strstr(decision.rule, "float.rules:"));
    CHECK(mirlab_decide(context, &(mirlab_query){"G_LOAD", "s32,p1", "s8", 1}, &decision));
    CHECK(strcmp(decision.action, "legal") == 0 && !*decision.type);

    static const mirlab_query faulty[] = {
        {"G_FMULL", "s32"}, {"COPY", "s32"},       {"G_FMUL", ""},
        {"G_FMUL", "x"},    {"G_FMUL", "s32,s32"}, {"G_LOAD", "s32,p1", NULL, 3},
    };
    for (size_t i = 0; i < COUNT_OF(faulty); i++)
        CHECK(!mirlab_decide(context, &faulty[i], &decision) && says(context, "error: "));
}

static void check_releases(mirlab_context *context)
{
    const char *typed = "name: f\nbody: |\n  bb.0:\n    %0:_(f32) = G_FCONSTANT float 0.1\n";
    CHECK(parse(context, typed) && strstr(mirlab_print(context, MIRLAB_PRINT_BRIEF), "(f32)"));
    CHECK(!mirlab_set_release(context, 21) && says(context, "not 21"));
    CHECK(mirlab_set_release(context, 22) && !parse(context, typed));
    CHECK(mirlab_set_release(context, 23) && mirlab_set_gpu(context, "fiji", NULL, NULL));
    CHECK(parse(context, square));
    CHECK(strstr(mirlab_print(context, MIRLAB_PRINT_AS_LLC), "framePointerPolicy"));
    CHECK(mirlab_set_release(context, 0));
}

// The test's one argument names a locale with a decimal comma.
static void check_locale(mirlab_context *context, const char *name)
{
    CHECK(setlocale(LC_ALL, name) && *localeconv()->decimal_point == ',');
    CHECK(parse(context, "name: f\nbody: |\n  bb.0:\n    %0:_(s32) = G_FCONSTANT float 1.5\n"));
    const char *text = mirlab_print(context, MIRLAB_PRINT_BRIEF);
    CHECK(text && strstr(text, "float 1.500000e+00"));
    CHECK(*localeconv()->decimal_point == ',');
}

int main(int argc, char **argv)
{
    mirlab_context *context = mirlab_create();
    check_passes(context);
    check_decisions(context);
    check_releases(context);
    if (argc > 1)
        check_locale(context, argv[1]);
    mirlab_destroy(context);
    return failed_checks != 0;
}
