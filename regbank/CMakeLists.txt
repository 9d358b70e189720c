add_layer(regbank USES mir)
