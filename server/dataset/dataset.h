// `brume dataset`: fogs a folder of photos and depth maps.
#pragma once

// argv[0] is the subcommand's name. Returns the exit status.
int dataset_main(int argc, char **argv);
