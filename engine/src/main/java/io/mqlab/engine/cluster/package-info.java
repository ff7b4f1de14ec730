/** Starting or reaching a cluster, and watching its state. */
@NullMarked
package io.mqlab.engine.cluster;

import org.jspecify.annotations.NullMarked;
