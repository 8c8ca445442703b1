// The commands. Each takes its part of the command line, with its own name in argv[0], handles
// its own --help, and returns the exit status.
#ifndef WARPREEL_CLI_COMMANDS_H
#define WARPREEL_CLI_COMMANDS_H

enum {
    STATUS_OK = 0,
    STATUS_FAILED = 1, // the program failed, or an error was found in it
    STATUS_UNABLE = 2, // warpreel could not do the job
};

// Holds options of `run` for a program that starts by itself.
#define RUN_OPTIONS_VARIABLE "WARPREEL_OPTIONS"

int command_run(int argc, char **argv);
int command_exec(int argc, char **argv);
int command_report(int argc, char **argv);
int command_inspect(int argc, char **argv);
int command_view(int argc, char **argv);
int command_export(int argc, char **argv);
int command_demo(int argc, char **argv);
int command_starter(int argc, char **argv);
int command_grade(int argc, char **argv);
int command_new_lab(int argc, char **argv);
int command_check_lab(int argc, char **argv);
int command_kit(int argc, char **argv);
int command_bundle(int argc, char **argv);
int command_class(int argc, char **argv);
int command_term(int argc, char **argv);
int command_quiz(int argc, char **argv);
int command_diff(int argc, char **argv);
int command_doctor(int argc, char **argv);

// These two are not typed. The stand-in nvcc calls the first, and a built program the second.
int command_nvcc(int argc, char **argv);
int command_restart(int argc, char **argv);

#endif
