"""How work runs: tasks on threads or a cluster, with progress and Cancel."""
