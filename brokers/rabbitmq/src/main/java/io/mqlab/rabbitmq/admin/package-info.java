/** What a run makes on the cluster, and asks of it. */
@NullMarked
package io.mqlab.rabbitmq.admin;

import org.jspecify.annotations.NullMarked;
