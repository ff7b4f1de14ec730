/** Rules that diagnose a cluster, and what they find. */
@NullMarked
package io.mqlab.ability.doctor;

import org.jspecify.annotations.NullMarked;
