#!/usr/bin/env bash
# Linux's end of ffmpeg_bridge.cpp. Its argument is the name of a folder beside it.
cd "$(dirname "$0")/$1" || exit
mapfile -d '' arguments <arguments
for i in "${!arguments[@]}"; do
  path=${arguments[i]#file:Z:}
  [[ $path == "${arguments[i]}" ]] || arguments[i]=file:${path//\\//}
done
"${arguments[@]}" <input >output 2>errors
echo $? >ending
mv ending status
