/** What a run makes on the cluster, and asks of it. */
@NullMarked
package io.mqlab.rocketmq.admin;

import org.jspecify.annotations.NullMarked;
