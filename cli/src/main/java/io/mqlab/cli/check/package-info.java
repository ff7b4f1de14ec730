/** The command that judges a history or a run folder. */
@NullMarked
package io.mqlab.cli.check;

import org.jspecify.annotations.NullMarked;
