/** Finding the server, and laying out a cluster. */
@NullMarked
package io.mqlab.rocketmq.deploy;

import org.jspecify.annotations.NullMarked;
