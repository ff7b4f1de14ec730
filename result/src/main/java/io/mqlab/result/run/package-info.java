/** The result of one run, and its samples. */
@NullMarked
package io.mqlab.result.run;

import org.jspecify.annotations.NullMarked;
