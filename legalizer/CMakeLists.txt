add_layer(legalizer USES mir)
