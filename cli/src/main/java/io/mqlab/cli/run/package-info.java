/** The commands that do runs. */
@NullMarked
package io.mqlab.cli.run;

import org.jspecify.annotations.NullMarked;
