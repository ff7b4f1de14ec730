/** Reading users' own client, broker and driver files. */
@NullMarked
package io.mqlab.rabbitmq.files;

import org.jspecify.annotations.NullMarked;
