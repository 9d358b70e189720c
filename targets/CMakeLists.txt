add_layer(amdgpu USES legalizer)
