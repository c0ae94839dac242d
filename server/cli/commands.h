// The subcommands. `argv[0]` is the command's name, and the result is the exit status.
#pragma once

int serve_main(int argc, char **argv);
int render_main(int argc, char **argv);
int batch_main(int argc, char **argv);
int schema_main(int argc, char **argv);
int health_main(int argc, char **argv);
