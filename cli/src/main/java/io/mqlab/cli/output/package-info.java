/** Progress, results and exit codes. */
@NullMarked
package io.mqlab.cli.output;

import org.jspecify.annotations.NullMarked;
