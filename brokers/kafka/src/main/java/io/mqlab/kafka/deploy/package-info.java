/** Finding the server, and laying out a cluster. */
@NullMarked
package io.mqlab.kafka.deploy;

import org.jspecify.annotations.NullMarked;
