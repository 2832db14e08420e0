/** Where each record goes, and how it is keyed and encoded. Later releases rely on all of it. */
package dev.berth.streams.records;
