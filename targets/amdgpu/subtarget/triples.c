// Triples. LLVM 22 has only amdgcn. Since 23 the architecture may be amdgpu, with a version that
// names a processor (amdgpu9.0a is gfx90a) or a family (amdgpu9.4 is gfx9-4-generic).
#include "targets/amdgpu/subtarget/processors.h"

#include <stdio.h>

static Text architecture_of(Text triple)
{
    return text_split(&triple, '-');
}

unsigned amdgpu_triple_release(Text triple)
{
    Text architecture = architecture_of(triple);
    if (text_is(architecture, "amdgcn"))
        return 22;
    return text_is(architecture, "amdgpu") || amdgpu_triple_processor(triple) ? 23 : 0;
}

const Processor *amdgpu_triple_processor(Text triple)
{
    Text minor = architecture_of(triple);
    if (!text_consume(&minor, "amdgpu") || minor.size == 0)
        return NULL;
    Text major = text_split(&minor, '.');
    char name[32];
    snprintf(name, sizeof name, "gfx%.*s%s%.*s%s", TEXT_ARG(major), minor.size == 1 ? "-" : "",
             TEXT_ARG(minor), minor.size < 2 ? "-generic" : "");
    return amdgpu_processor_named(text_of(name));
}

bool amdgpu_triple_allows(Text triple, Text name)
{
    const Processor *own = amdgpu_triple_processor(triple);
    const Processor *processor = amdgpu_processor_named(name);
    if (!own || !processor || processor->elf_machine == own->elf_machine)
        return true;
    // A family's members start like its name, without the dash.
    Text family = text_of(own->name);
    Text major = text_split(&family, '-');
    if (family.size == 0 || !text_consume(&name, "gfx") ||
        strncmp(name.data, major.data + 3, major.size - 3) != 0)
        return false;
    return !is_digit(*family.data) || name.data[major.size - 3] == *family.data;
}

Text amdgpu_processor_version(const Processor *processor)
{
    for (unsigned i = 1; processor->elf_machine && i < amdgpu_processor_count; i++) {
        Text name = text_of(amdgpu_processors[i].name);
        if (amdgpu_processors[i].elf_machine == processor->elf_machine &&
            text_consume(&name, "gfx") && !text_contains(name, "-"))
            return name;
    }
    return (Text){0};
}
