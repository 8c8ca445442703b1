// The commands. Each takes its part of the command line, with its own name in words[0], handles
// its own --help, and returns the exit status.
#ifndef WARPREEL_CLI_COMMANDS_H
#define WARPREEL_CLI_COMMANDS_H

enum {
    STATUS_OK = 0,
    STATUS_FAILED = 1, // the program failed, or an error was found in it
    STATUS_UNABLE = 2, // warpreel could not do the job
};

int command_run(int count, char **words);
int command_report(int count, char **words);
int command_view(int count, char **words);
int command_export(int count, char **words);
int command_demo(int count, char **words);
int command_grade(int count, char **words);
int command_new_lab(int count, char **words);
int command_check_lab(int count, char **words);
int command_kit(int count, char **words);
int command_bundle(int count, char **words);
int command_class(int count, char **words);
int command_diff(int count, char **words);
int command_doctor(int count, char **words);

#endif
