"""Every change to an output folder: publishing a dump, retiring documents and migrating formats."""
