/** Finding the server, and laying out a cluster. */
@NullMarked
package io.mqlab.rabbitmq.deploy;

import org.jspecify.annotations.NullMarked;
