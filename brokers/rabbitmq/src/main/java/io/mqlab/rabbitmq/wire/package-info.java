/** The frames of messages, confirms and acknowledgements, without the official client. */
@NullMarked
package io.mqlab.rabbitmq.wire;

import org.jspecify.annotations.NullMarked;
