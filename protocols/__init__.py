"""The bundled study protocols."""
