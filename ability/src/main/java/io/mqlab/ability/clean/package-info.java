/** Telling live runs from dead ones on a user's cluster, and removing what the dead left. */
@NullMarked
package io.mqlab.ability.clean;

import org.jspecify.annotations.NullMarked;
