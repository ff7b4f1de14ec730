/** Abilities of a broker that need no package of their own. */
@NullMarked
package io.mqlab.ability;

import org.jspecify.annotations.NullMarked;
