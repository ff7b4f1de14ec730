/** Producers and consumers. */
@NullMarked
package io.mqlab.rabbitmq.client;

import org.jspecify.annotations.NullMarked;
