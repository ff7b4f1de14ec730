/** Feeding and watching the user's application. */
@NullMarked
package io.mqlab.kafka.app;

import org.jspecify.annotations.NullMarked;
