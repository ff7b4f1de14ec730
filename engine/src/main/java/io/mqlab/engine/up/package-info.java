/** Holding a cluster for other clients, and carrying out orders for faults on it. */
@NullMarked
package io.mqlab.engine.up;

import org.jspecify.annotations.NullMarked;
