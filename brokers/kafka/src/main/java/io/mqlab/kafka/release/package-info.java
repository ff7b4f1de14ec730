/** Runs mqlab's producers and consumers on any release of Kafka's client library. */
@NullMarked
package io.mqlab.kafka.release;

import org.jspecify.annotations.NullMarked;
