/** What the commands share: their flags, Ctrl-C, and the path from a result to its exit code. */
@NullMarked
package io.mqlab.cli.command;

import org.jspecify.annotations.NullMarked;
