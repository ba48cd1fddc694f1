pytest_plugins = ["spoor_recorder"]
