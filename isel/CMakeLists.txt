add_layer(isel USES mir)
