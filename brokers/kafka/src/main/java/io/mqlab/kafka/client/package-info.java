/** Producers and consumers. */
@NullMarked
package io.mqlab.kafka.client;

import org.jspecify.annotations.NullMarked;
