/** Series of runs, and what comparing them found. */
@NullMarked
package io.mqlab.result.compare;

import org.jspecify.annotations.NullMarked;
