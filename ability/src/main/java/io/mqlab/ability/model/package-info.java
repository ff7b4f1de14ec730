/** A broker's TLA+ model, and its counterexamples. */
@NullMarked
package io.mqlab.ability.model;

import org.jspecify.annotations.NullMarked;
