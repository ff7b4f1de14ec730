/** The account of each message for the user's application. */
@NullMarked
package io.mqlab.engine.record.app;

import org.jspecify.annotations.NullMarked;
