/** Removing what killed runs have left on the user's cluster. */
@NullMarked
package io.mqlab.study.clean;

import org.jspecify.annotations.NullMarked;
