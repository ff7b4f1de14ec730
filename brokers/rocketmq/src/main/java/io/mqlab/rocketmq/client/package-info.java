/** Producers and consumers. */
@NullMarked
package io.mqlab.rocketmq.client;

import org.jspecify.annotations.NullMarked;
