/** Reading users' own client, broker and driver files. */
@NullMarked
package io.mqlab.rocketmq.files;

import org.jspecify.annotations.NullMarked;
