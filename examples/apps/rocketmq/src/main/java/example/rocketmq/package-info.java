/** An application on RocketMQ's push consumer with a usual bug, and its mended twin. */
@NullMarked
package example.rocketmq;

import org.jspecify.annotations.NullMarked;
