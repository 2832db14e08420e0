/** The topology's second stage: it runs the engines of a partition's pools, in turns. */
package dev.berth.streams.pool;
