"""The recipe of the model that says whether two unknown names are one."""
