/** Clients for the commands that stand in for Kafka's tools. */
@NullMarked
package io.mqlab.kafka.tools;

import org.jspecify.annotations.NullMarked;
