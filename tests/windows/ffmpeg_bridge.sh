#!/usr/bin/env bash
# Linux's end of ffmpeg_bridge.cpp. Its argument is the name of a folder beside it.
cd "$(dirname "$0")/$1" || exit
mapfile -d '' arguments <arguments
output=${arguments[-1]#file:Z:}
arguments[-1]=file:${output//\\//}
ffmpeg "${arguments[@]}" <input 2>errors
echo $? >ending
mv ending status
